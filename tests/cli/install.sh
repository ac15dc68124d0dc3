#!/usr/bin/env bash
# What make install, make deb and make dist give, used from outside the checkout.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

if sanitized; then
    skip "installing" "a build with sanitizers has no Lua module"
    exit 0
fi

build=$(dirname "${HONE_BIN:-$root/build/bin}")
prefix=$PWD/stage/opt/hone
version=$(lts-info --version | cut -d' ' -f3)
PATH=$prefix/bin:$PATH
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

run_make() {
    make -s -C "$root" BUILD="${build#"$root"/}" "$@"
}

names() {
    find "$@" ! -type d -printf '%f\n' | sort
}

installs() {
    umask 077
    run_make install DESTDIR="$PWD/a stage" PREFIX=/opt/hone && mv "a stage" stage &&
        equal "$(names "$prefix/bin")" "$(names "$build/bin")" &&
        equal "$(names "$prefix/share/man")" "$(names "$root/man")" &&
        equal "$(names "$prefix/share/bash-completion" -type l)" "$(names "$build/bin")" &&
        diff -r "$prefix/include" "$root/libgraph/include" && diff -r "$prefix/share/hone/examples" "$root/examples" &&
        equal "$(find "$prefix" ! -perm -o=r -o -perm -u=x ! -perm -o=x)" ""
}

headers_stand_alone() {
    local flags
    read -ra flags < <(pkg-config --cflags libgraph)
    cc -std=c11 -Wall -Werror -fsyntax-only "${flags[@]}" -x c "$prefix"/include/graph/*.h
}

# The README's own commands, with the flags that the library was built with, since those may need a runtime.
c_example_works() {
    ln -s "$prefix/share/hone/examples" . &&
        sed -n '/^.\{3\}sh$/,/^.\{3\}$/{/^[`]/!p}' examples/library/README.md | sed "s/^cc /\${CC:-cc} \$CFLAGS /" >commands &&
        exits 0 bash -e commands && has "$out" ' true$' && has "$out" ' false$' &&
        equal "$(tr ' ' , <"$out" | paste -sd ' ')" "$(verdicts protocol.ltz examples/abp/protocol.props)" &&
        refuses '^decide: .*missing.aut' ./decide missing.aut examples/abp/protocol.props
}

module_loads() {
    LUA_CPATH="$prefix/lib/lua/5.4/?.so" prints 0 '^false\b' \
        lua5.4 -e "print(require('svl').load('$prefix/share/hone/examples/abp/buffer.lua'):deadlock())"
}

# completes WANTED WORD...: what bash offers for the last word, or else what it is told to fall back on.
completes() {
    local COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2)) COMPREPLY fallback=
    # shellcheck disable=SC2317 # the completion calls it
    compopt() { fallback=$2; }
    # shellcheck source=/dev/null
    . "$prefix/share/bash-completion/completions/$2" && has <(complete -p "$2") '-F _hone' || return
    _hone "$2" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    equal "${COMPREPLY[*]}$fallback" "$1"
}

completes_all_options() {
    local tool
    for tool in $(names "$prefix/bin"); do
        completes "$("$tool" --help | grep '^  ' | cut -c7-30 | grep -oE '^--[a-z-]+' | paste -sd ' ')" "$tool" -- || return
    done
}

deb_works() {
    DPKG_DEB_COMPRESSOR_TYPE=none DEBFULLNAME=Hone DEBEMAIL=hone@example.org run_make deb PACKAGE_DIR="$PWD" &&
        dpkg-deb --field hone_"$version"_*.deb >fields && dpkg-deb --extract hone_"$version"_*.deb unpacked &&
        has fields '^Maintainer: Hone <hone@example.org>$' && has fields '^Depends: libc6 .*liblua5\.4' &&
        equal "$(names unpacked/usr/bin)" "$(names "$build/bin")" && ls unpacked/usr/share/man/man7/hone.7.gz &&
        PATH=$PWD/unpacked/usr/bin:$PATH prints 0 ' 0 failed$' unpacked/usr/share/hone/examples/abp/verify.lua
}

tarball_is_the_commit() {
    run_make dist PACKAGE_DIR="$PWD" &&
        equal "$(tar -tzf "hone-$version.tar.gz" | grep -v '/$' | sort)" \
            "$(git -C "$root" ls-tree -r --name-only HEAD | sed "s|^|hone-$version/|" | sort)"
}

check "make install takes PREFIX and DESTDIR, and all may read its files" installs
check "an installed example runs" prints 0 ' 0 failed$' "$prefix/share/hone/examples/abp/verify.lua"
check "pkg-config has the version" equal "$(pkg-config --modversion libgraph)" "$version"
check "each installed header compiles alone" headers_stand_alone
check "the C example gives the verdicts of lts-check" c_example_works
check "Lua loads the installed module" module_loads

check "every option of every tool is completed" completes_all_options
check "an option is completed" completes '--equivalence' lts-minimize --eq
check "choices are completed" completes 'text csv json junit html' lts-check --format ''
check "after a letter too" completes 'branching' lts-minimize -e bra
check "after an equals sign too" completes 'json junit' lts-check --format = j
check "of an option that may be repeated too" completes 'svg' lts-check --also sv
check "a file is left to bash" completes default lts-minimize -o ''
check "so is a folder" completes dirnames lts-check --cache ''
check "and an operand after a flag" completes default lts-check --stats ''
check "nothing is offered for a number" completes '' lts-check --jobs ''

if command -v dpkg-shlibdeps >/dev/null; then
    check "make deb gives a package that runs" deb_works
else
    skip "make deb" "dpkg-dev is not installed"
fi

if [ -e "$root/.git" ]; then
    check "make dist packs the last commit" tarball_is_the_commit
else
    skip "make dist" "this is no git checkout"
fi
