test('rules', executable('test_rules', 'test_rules.c', dependencies: [check, server]), suite: 'server')
test(
  'mid_fit',
  executable(
    'test_mid_fit',
    'test_mid_fit.c',
    dependencies: [check, server],
    link_args: '-Wl,--wrap=kg_propose',
  ),
  suite: 'server',
)
