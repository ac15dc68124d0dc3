# shellcheck shell=bash
# Completion for all of Hone's tools. It reads a tool's options and their choices from its --help.

# Offers those of the words in $2 that start with $1.
_hone_offer() {
    mapfile -t COMPREPLY < <(IFS=', ' compgen -W "$2" -- "$1")
}

# Offers values that start with $1, for the option that has the placeholder $2 and the description $3.
_hone_offer_values() {
    local list=': ([^()]+ or [^ ()]+)( \(repeatable\))?$'
    if [[ $3 =~ $list ]]; then
        _hone_offer "$1" "${BASH_REMATCH[1]/ or / }"
    elif [[ $2 == DIR ]]; then
        compopt -o dirnames
    elif [[ $2 == FILE || $2 == TRACE || $2 == PROPERTIES ]]; then
        compopt -o default
    fi
}

_hone() {
    local tool=${1/#\~\//$HOME/} word=$2 previous=$3 line names=
    local row='^  ((-.), |    )(--[a-z-]+) ([^ ]*) *(.*)'
    COMPREPLY=()

    # Bash splits --name=value into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    while IFS= read -r line; do
        [[ $line =~ $row ]] || continue
        names+=" ${BASH_REMATCH[3]}"
        if [[ ${BASH_REMATCH[4]} && ($previous == "${BASH_REMATCH[2]}" || $previous == "${BASH_REMATCH[3]}") ]]; then
            _hone_offer_values "$word" "${BASH_REMATCH[4]}" "${BASH_REMATCH[5]}"
            return
        fi
    done < <("$tool" --help 2>/dev/null)

    if [[ $word == -* ]]; then
        _hone_offer "$word" "$names"
    else
        compopt -o default
    fi
}
