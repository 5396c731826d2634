core_sources += files('design.c', 'point_set.c', 'region.c', 'space.c', 'variable.c')
