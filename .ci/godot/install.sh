# Sourced after .ci/bindings.sh. Unpacks Godot and its export template from Debian's suite forky, into a folder of their own
# with the newer C library that they need. Sets $godot and $godot_template.

godot_root=$tool_cache/godot
godot=$godot_root/usr/bin/godot
godot_template=$godot-template-release

unpack_godot() {
    need patchelf
    local apt=$work/apt mirror
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
    mkdir -p "$apt"/{lists/partial,archives/partial}
    touch "$apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror forky main" >"$apt/sources.list"
    local private=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$apt/lists"
        -o "Dir::State::Status=$apt/status" -o "Dir::Cache=$apt" -o APT::Sandbox::User=root -o Debug::NoLocking=true)
    quietly apt-get "${private[@]}" update
    quietly apt-get "${private[@]}" install -y --download-only --no-install-recommends godot godot-template-release \
        libgl1 libglx-mesa0 libgl1-mesa-dri libxcursor1 libxinerama1 libxi6 libxrandr2 libxkbcommon0 libfontconfig1
    rm -rf "$godot_root"
    mkdir -p "$godot_root"
    for package in "$apt"/archives/*.deb; do dpkg-deb -x "$package" "$godot_root"; done
}

# The programs are pointed at the unpacked libraries. An exported game is a copy of the template, and so runs too.
relink_godot() {
    local libraries=$godot_root/usr/lib/x86_64-linux-gnu
    for program in "$godot" "$godot_template"; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$program"
        patchelf --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$program"
    done
    # Their own search paths would hide the program's.
    find "$libraries" -maxdepth 1 -type f \( -name 'libpulse*' -o -name 'libLLVM*' \) -exec patchelf --remove-rpath {} +
}

if [ ! -e "$godot_root/ready" ]; then
    unpack_godot
    relink_godot
    touch "$godot_root/ready"
fi
