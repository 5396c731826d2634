foreach name, more : {
  'rules': {},
  'sharing': {},
  'mid_fit': {'sources': 'caller.c', 'link_args': '-Wl,--wrap=kg_propose'},
  'disk_faults': {'sources': ['caller.c', 'faulty_disk.c']},
}
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: [check, server], kwargs: more)
  test(name, program, suite: 'server', timeout: 120)
endforeach
