#!/usr/bin/env bash
# The manual and the README say what the tools do.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

ln -s "$root/examples" "$root/man" .
mkdir build
ln -s "${HONE_BIN:-$root/build/bin}" build/bin

options_in_help() {
    "$1" --help | grep -E '^  (-., |    )--' | cut -c1-30 | grep -oE -- ' --?[a-z][a-z-]*' | cut -c3- | sort -u
}

options_in_page() {
    grep -oE '\bFl -?[a-z][a-z-]*' "$1" | cut -c4- | sort -u
}

# A tool's own options come before the first subsection of its page.
has_all_options() {
    equal "$(options_in_page <(sed '/^\.Ss/q' "man/$1.1") | xargs)" "$(options_in_help "$1" | xargs)"
}

# Adds the here-document on standard input to $command, if that opens one.
read_document() {
    local line
    [[ $command == *'<<EOF' ]] || return 0
    while IFS= read -r line && command+=$'\n'$line && [ "$line" != EOF ]; do :; done
}

# Runs the commands of the transcript on standard input. Each prints the lines that follow it, if any do, and otherwise
# reports no error, unless it is the one that matches $1.
replay() {
    local line command='' wanted='' count=0
    while IFS= read -r line; do
        if [[ $line != '$'* ]]; then
            wanted+=${wanted:+$'\n'}$line
            continue
        fi

        if [ -n "$command" ]; then
            eval "$command" >"$out" 2>"$err" </dev/null
            [ -z "$wanted" ] || equal "$(cat "$out")" "$wanted" || return
            [ "$command" = "${1-}" ] || equal "$command: $(cat "$err")" "$command: " || return
            count=$((count + 1))
        fi
        command=${line#'$ '} wanted=
        read_document
    done < <(cat && echo '$ end')
    ((count > 0))
}

examples_work() {
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh/{/^\.Bd/,/^\.Ed/{/^\./!p}}' "$1" | sed 's/\\e/\\/g' | replay "${2-}"
}

readme_works() {
    sed -n '/^.\{3\}console$/,/^.\{3\}$/{/^[`]/!p}' "$root/README.md" | replay
}

# Prints the transcript on standard input anew, with all that its commands print now.
rerun() {
    local command
    while IFS= read -r command; do
        [[ $command == '$ '* ]] || continue
        read_document
        printf '%s\n' "$command"
        eval "${command#'$ '}" 2>&1 </dev/null
    done
}

without_times() {
    sed -E 's/ +[0-9]+\.[0-9]{3} s/ TIME/' "$1"
}

tutorial_works() {
    mkdir tutorial && cd tutorial || return
    sed -n '/^\.Bd/,/^\.Ed/{/^\./!p}' "$root/man/hone-tutorial.7" | sed 's/\\e/\\/g' >../shown
    rerun <../shown >../printed
    has ../printed '^\$ lts-check' && diff <(without_times ../shown) <(without_times ../printed)
}

readme_lists_the_pages() {
    equal "$(grep -oE '\(man/[^)]+' "$root/README.md" | cut -c2- | sort -u)" "$(printf '%s\n' man/* | sort)"
}

for page in man/*.1; do
    check "$page has the options of --help" has_all_options "$(basename "$page" .1)"
done
check "hone(7) has the options of all tools" \
    equal "$(comm -23 <(options_in_help svl-lua | grep -vxe i -e -interactive) <(options_in_page man/hone.7))" ""

for page in man/lts-*.1; do
    check "the examples of $page work" examples_work "$page"
done
check "the examples of hone(7) work" examples_work man/hone.7 "lts-check service.ltz -f 'G(put -> F get)'"
check "the examples of hone-relations(7) work" examples_work man/hone-relations.7
check "the README's commands print what it shows" readme_works
check "the tutorial's commands print what it shows" tutorial_works
check "the README lists every page" readme_lists_the_pages
