project(
  'krigd',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c17', 'buildtype=debugoptimized', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DKG_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
  ),
  language: 'c',
)
root = include_directories('.')

subdir('core')
subdir('api')
subdir('server')
krigd = executable(
  'krigd',
  'server/main.c',
  dependencies: [server, dependency('libsystemd')],
  install: true,
)
subdir('clients/libkrig')
subdir('clients/krigctl')
krigctl = executable('krigctl', krigctl_sources, dependencies: krigctl_libraries, install: true)
subdir('deploy')
check_library = dependency('check', required: get_option('tests'))
if check_library.found()
  subdir('bench')
  subdir('tests')
endif
