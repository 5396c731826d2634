install_man('man/krigctl.1', 'man/krigd.1')
install_data('systemd/krigd.service', install_dir: 'lib/systemd/system')
foreach folder : ['example', 'grafana', 'prometheus', 'slurm']
  install_subdir(folder, install_dir: get_option('datadir') / 'krigd')
endforeach
