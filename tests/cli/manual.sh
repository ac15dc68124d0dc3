#!/usr/bin/env bash
# The manual and the README say what the tools do.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

ln -s "$root/examples" "$root/man" .
mkdir build
ln -s "${HONE_BIN:-$root/build/bin}" build/bin

option_names() {
    grep -oE '\bFl -?[a-z][a-z-]*' | cut -c4- | sort -u
}

# The options that a page describes or refers to another page for. One that is only mentioned does not count.
listed_options() {
    sed -n '/^\.Ss/q; /^\.It Fl/p; /^It also takes/,/^\.S/p' "$1" | option_names
    grep -q 'the common options' "$1" && sed -n '/^\.Ss Common options/,/^\.El/{/^\.It/p}' man/hone.7 | option_names
}

# same_options PAGE HELP
same_options() {
    local offered
    offered=$(grep -E '^  (-., |    )--' "$2" | cut -c1-30 | grep -oE -- ' --?[a-z][a-z-]*' | cut -c3- | sort -u)
    equal "$(listed_options "$1" | sort -u | xargs)" "$(xargs <<<"$offered")" &&
        equal "$(sed -n '/^\.Sh SYNOPSIS/,/^\.Sh/p' "$1" | option_names | grep -vxFe "$offered")" ""
}

# same_choices PAGE HELP: for each option whose values the page lists.
same_choices() {
    local name listed offered
    while read -r name listed; do
        offered=$(sed -n "s/,//g; s/ (repeatable)//; s/ or / /g; s/^ *-$name .*: //p" "$2")
        equal "$name: ${listed// | / }" "$name: $offered" || return
    done < <(sed -n 's/^\.It Fl \(-[a-z-]*\) Cm /\1 /p' "$1")
}

matches_help() {
    same_options "$@" && same_choices "$@"
}

# is_noticed PAGE_EDIT HELP_EDIT: with these sed scripts applied, lts-check's page and help no longer match.
is_noticed() {
    sed "$1" man/lts-check.1 >edited.1 && sed "$2" lts-check.help >edited.help && ! matches_help edited.1 edited.help
}

# The pages of Hone that are referred to, and do not exist.
broken_references() {
    sed -nE 's/.*\bXr ([a-z-]+) ([0-9]).*/\1.\2/p' man/* | sort -u | grep -vxE 'dot.1|gzip.1|editrc.5' |
        grep -vxFe "$(ls man/)"
}

# The paths in hone-internals(7) that are not in the tree.
lost_paths() {
    local path
    sed -n 's/^\.Pa \([a-z][^ ]*\).*/\1/p' man/hone-internals.7 | while read -r path; do
        [ -e "$root/$path" ] || [ -e "$root/libgraph/$path" ] || echo "$path"
    done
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
    sed -n '/^\.Sh EXAMPLES/,/^\.S[hs]/{/^\.Bd/,/^\.Ed/{/^\./!p}}' "$1" | sed 's/\\e/\\/g' | replay "${2-}"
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
    tool=$(basename "$page" .1)
    "$tool" --help >"$tool.help"
    check "$page has the options of --help" matches_help "$page" "$tool.help"
done
check "an option that a page only mentions is noticed" is_noticed '/^\.It Fl -explain/d' ''
check "an option that --help lacks is noticed" is_noticed '' '/--explain/d'
check "a common option that --help lacks is noticed" is_noticed '' '/--stats/d'
check "a wrong option in a synopsis is noticed" is_noticed 's/^\.Op Fl -explain/&ed/' ''
check "a value that a page lacks is noticed" is_noticed 's/ | junit//' ''
check "each page that is referred to exists" equal "$(broken_references)" ""
check "each file that hone-internals(7) names exists" equal "$(lost_paths)" ""

for page in man/*; do
    case $page in
    man/hone-tutorial.7 | man/hone-performance.7) ;;
    man/hone.7) check "the examples of $page work" examples_work "$page" "lts-check service.ltz -f 'G(put -> F get)'" ;;
    *) check "the examples of $page work" examples_work "$page" ;;
    esac
done
check "the README's commands print what it shows" readme_works
check "the tutorial's commands print what it shows" tutorial_works
check "the README lists every page" readme_lists_the_pages
