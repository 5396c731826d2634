test(
  'clients',
  find_program('/usr/bin/python3'),
  args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
  env: {'KRIGD_BINARY': krigd.full_path()},
  depends: [krigd, krigctl],
  suite: 'clients',
  timeout: 120,
)
test('libkrig', executable('libkrig_example', libkrig_example, dependencies: libkrig), suite: 'clients')
