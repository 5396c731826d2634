test(
  'corpus',
  executable('test_corpus', 'test_corpus.c', 'decoders.c', dependencies: [check, server]),
  workdir: meson.current_source_dir(),
  suite: 'api',
)

# Built by run.sh, with Clang.
executable(
  'fuzzer',
  'fuzzer.c',
  'decoders.c',
  dependencies: server,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
