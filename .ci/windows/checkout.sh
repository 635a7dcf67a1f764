# Sourced after .ci/bindings.sh.

# check_out_as_windows FOLDER: the last commit, as Git for Windows writes it: with CRLF, and no symbolic links.
check_out_as_windows() (
    git clone -q -c core.autocrlf=true -c core.symlinks=false "$root" "$1"
    cd "$1"
    for text in README.md include/wily.h crates/ai-cli/src/main.rs crates/ai-sandbox/scenes/village/scene.yaml; do
        grep -q $'\r$' $text || fail "$text has no CRLF, so nothing would test that"
    done
    {
        git ls-files .ci '*.sh' compatibility/golden
        git ls-files --stage | awk '$1 == 100755 { print $4 }'
    } | xargs git ls-files --eol | { ! grep -v '^i/\([a-z-]*\) *w/\1 '; } ||
        fail "a checkout changes those scripts or golden files: name them in .gitattributes"
    git ls-files --eol | { ! grep '^i/-text' | grep -v attr/-text; } ||
        fail "Git must guess that those files are binary: name them in .gitattributes"
)
