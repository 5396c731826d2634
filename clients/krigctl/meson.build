krigctl_sources = files(
  'arguments.c',
  'commands.c',
  'console.c',
  'invocation.c',
  'link.c',
  'main.c',
  'outcome.c',
  'process.c',
  'slot.c',
  'spool.c',
  'stop.c',
  'summary.c',
  'work.c',
)
krigctl_libraries = [api, dependency('libcurl', version: '>=7.62'), dependency('threads')]
