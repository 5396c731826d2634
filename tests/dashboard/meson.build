test(
  'dashboard',
  find_program('/usr/bin/python3'),
  args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
  env: {'KRIGD_BINARY': krigd.full_path()},
  depends: krigd,
  suite: 'integration',
  timeout: 300,
)
