test(
  'examples',
  debian_python,
  args: [pytest_arguments, meson.current_source_dir()],
  env: pytest_environment,
  depends: krigd,
  suite: 'integration',
  timeout: 300,
)
