test(
  'clients',
  debian_python,
  args: [pytest_arguments, meson.current_source_dir()],
  env: pytest_environment,
  depends: [krigd, krigctl],
  suite: 'clients',
  timeout: 120,
)
test('libkrig', executable('libkrig_example', libkrig_example, dependencies: libkrig), suite: 'clients')
