# Sourced after .ci/bindings.sh. Builds for Windows with no compiler or library of Microsoft's.

windows=x86_64-pc-windows-msvc
mingw=x86_64-w64-mingw32

# link_with_mingw FOLDER: lets Cargo build for $windows, with MinGW's libraries under the names of Microsoft's.
link_with_mingw() {
    local libraries=$1 sysroot name
    sysroot=$(from_conda "rust-std-$windows=$(rustc --version | cut -d' ' -f2)" --no-deps)

    rm -rf "$libraries"
    mkdir -p "$libraries"
    for name in advapi32 bcrypt dbghelp gcc kernel32 mingw32 mingwex ntdll ole32 shell32 synchronization ucrt user32 \
        userenv ws2_32; do
        ln -s "$($mingw-gcc -print-file-name=lib$name.a)" "$libraries/$name.lib"
    done
    $mingw-dlltool -d "$root/.ci/windows/vcruntime140.def" -l "$libraries/legacy_stdio_definitions.lib"
    $mingw-dlltool -d "$root/.ci/windows/vcruntime140.def" -l "$libraries/vcruntime.lib"
    $mingw-gcc "${warnings[@]}" -c "$root/.ci/windows/runtime.c" -o "$libraries/runtime.o"
    # From an archive, the linker takes the start-up code of a program or of a DLL, as it needs.
    $mingw-ar rcs "$libraries/msvcrt.lib" "$libraries/runtime.o" \
        "$($mingw-gcc -print-file-name=crt2.o)" "$($mingw-gcc -print-file-name=dllcrt2.o)"

    local link=(-lldmingw "/libpath:$libraries" /subsystem:console {vcruntime,mingw32,gcc,mingwex,ucrt,kernel32}.lib
        /alternatename:__chkstk=___chkstk_ms /alternatename:__image_base__=__ImageBase)
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$(rustc --print target-libdir)/../bin/rust-lld
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $sysroot ${link[*]/#/-Clink-arg=}"
}
