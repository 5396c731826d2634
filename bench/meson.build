executable('floor', 'floor.c', dependencies: core)
