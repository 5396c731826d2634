check = declare_dependency(
  link_with: static_library(
    'check_main',
    'check_main.c',
    dependencies: [core, check_library],
  ),
  dependencies: [core, check_library],
)

debian_python = find_program('/usr/bin/python3')
pytest_arguments = ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider']
pytest_environment = {'KRIGD_BINARY': krigd.full_path()}

subdir('core')
subdir('core/model')
subdir('core/space')
subdir('api')
subdir('server')
subdir('fuzz')
subdir('blackbox')
subdir('examples')
subdir('clients')
subdir('dashboard')
