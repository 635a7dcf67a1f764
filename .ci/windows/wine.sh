# Sourced after toolchain.sh. Runs Windows's programs, in a Wine prefix that lasts as long as the step.

export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# No menu entries in the user's home, and no debugger to keep a crashed program alive.
export WINEDLLOVERRIDES=winemenubuilder.exe,winedbg.exe=
unset DISPLAY WAYLAND_DISPLAY

wine() { timeout 300 /usr/lib/wine/wine64 "$@"; }

start_wine() {
    mkdir "$WINEPREFIX"
    /usr/lib/wine/wineserver --persistent >"$work/wine.log" 2>&1
    trap stop_wine EXIT
    # Wine's services keep their output open, so it must not be a pipe that somebody waits on.
    # With mscoree and mshtml off, it does not offer to fetch Mono and Gecko.
    WINEDLLOVERRIDES=mscoree,mshtml,$WINEDLLOVERRIDES wine wineboot --init >>"$work/wine.log" 2>&1 ||
        fail "wineboot: $(cat "$work/wine.log")"
    $mingw-gcc "${warnings[@]}" -shared "$root/.ci/windows/bcryptprimitives.c" \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}

# Ends this prefix's server and programs, and no other's.
stop_wine() {
    /usr/lib/wine/wineserver --kill || true
    /usr/lib/wine/wineserver --wait
    rm -rf "$work"
}

# dotnet PROGRAM: runs it on Windows's own build of .NET.
dotnet() {
    local version=8.0.6 runtime
    runtime=$(from_conda dotnet-runtime=$version --no-deps --platform win-64)
    printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}' $version \
        >"${1%.*}.runtimeconfig.json"
    # Wine 8 has no ICU, and cannot map code twice as .NET would.
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_EnableWriteXorExecute=0 wine "$runtime/dotnet/dotnet.exe" "$1"
}
