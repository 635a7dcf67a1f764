# Sourced after install.sh. Makes and runs Godot projects in $work, with settings and logs of their own.

export XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data GODOT_SILENCE_ROOT_WARNING=1

godot() { XDG_CACHE_HOME=$work/cache timeout 300 "$godot" ${WILY_GODOT_DISPLAY:---headless} "$@"; }

# new_project NAME: enters an empty project, or one that has been copied there. Its scripts must be typed throughout.
new_project() {
    mkdir -p "$work/$1"
    cd "$work/$1"
    printf '\n[debug]\ngdscript/warnings/untyped_declaration=2\ngdscript/warnings/directory_rules={}\n' >>project.godot
    # With --fixed-fps, any number of frames could pass while another thread builds a navigation map.
    printf '[navigation]\nworld/map_use_async_iterations=false\nworld/region_use_async_iterations=false\n' >>project.godot
}

install_addon() { quietly "$root/bindings/godot/install.py" . --profile "$1"; }

import_project() {
    # Headless, Godot 4.6 crashes on its way out if it has only just found an extension.
    mkdir -p .godot
    echo res://addons/wily/wily.gdextension >.godot/extension_list.cfg
    quietly godot --headless --import
    if grep -A2 ERROR "$work/output"; then fail "$PWD was not imported cleanly"; fi
}
