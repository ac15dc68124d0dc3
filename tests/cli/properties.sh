#!/usr/bin/env bash
# The syntax of formulas and property files.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"
fixtures
aut ab.aut '0 a 1' '1 b 2' '2 b 2'
aut names.aut '0 A 1' '1 R 2' '2 F 3' '3 c2(d1, true) 4' '4 PUT !"x" 4'

holds() {
    exits 0 lts-check "$1" -f "$2"
}

# reads VERDICTS FORMAT [ARGUMENT...]: the file that printf makes has these verdicts on stops.aut.
reads() {
    printf '%b' "$2" >file.props
    equal "$(verdicts stops.aut file.props "${@:3}")" "$1"
}

# rejects REGEX FORMAT
rejects() {
    printf '%b' "$2" >file.props
    refuses "$1" lts-check stops.aut file.props
}

caret() {
    rejects '^.*file.props:3: expected a formula$' 'one: G !bad\ntwo:\n\tG("é" -> & b)\n' &&
        equal "$(tail -n 2 "$err")" "$(printf '     G("é" -> & b)\n              ^')"
}

for formula in 'a | b & false' 'false -> a -> false' '!b U b' 'a & a U b' '!(X a U b)' '!(false <-> a | true)' 'GF b' \
    'FG!a' '<>[] b' 'XXX b' 'a implies X b' 'not b and (a or b)' 'a /\ ~b' 'b R !c' 'A[<a>true & [b]false U <b>true]' \
    'AGEF <b>true' 'A G E F <b>true' 'A(G <true>true)' 'A[] E<> <b>true' 'E([b]false R [b]false | <b>true)' \
    '<a -> b>true | <!b && !tau>true' 'G b expect false'; do
    check "$formula" holds ab.aut "$formula"
done
check "actions may be named like operators" holds names.aut 'A & X R & XX "F"'
check "no word is an operator in a modality" holds names.aut '<A><R><F>true'
check "blanks do not matter in arguments" holds names.aut 'F c2(d1,true)'
check "a quoted label may hold quotes" holds names.aut 'F "PUT !\"x\""'

check "a file has names, comments and both logics" reads 'safe,false can-fail,true' \
    '# a comment\nsafe: G(  -- another\n  !bad)\n  & true\n  expect false\n\ncan-fail:\n  EF <bad>true\n'
check "unnamed properties are numbered" reads '1,false 2,true' 'G !bad\n\nF bad\n'
check "a file may come from Windows" reads 'a,false b,true' '\xef\xbb\xbfa: G !bad # no\r\nb: F bad\r\n'
check "a RERS file is on infinite traces" reads '0,true 7,true' '#0:\t \n(G(!bad))\n\n# 7:\nF bad\n'
check "unless the option says otherwise" reads '1,false' '#1: G !bad' --traces maximal

check "a fault has its line and a caret" caret
check "a file without a property is refused" rejects 'file.props:1: .*no property' '# nothing\n\n'
check "a forgotten operator splits no property" rejects 'file.props:2: expected an operator' 'a: G !bad\n  F bad\n'
check "a heading needs a formula" rejects 'file.props:1: expected a formula' 'a:\nb: F bad\n'
check "names are unique" rejects 'file.props:2: .*file.props:1' 'a: F bad\na: F bad\n'
check "an open quote is named" rejects 'file.props:1: this quote' 'F "bad\n'
check "a faulty pattern has its place" rejects 'file.props:2: ' "F bad\nF 'a('\n"
check "CTL has no bare actions" rejects 'modality' 'AG(bad -> AF bad)'
check "CTL has no bare path operators" rejects 'its own A or E' 'AG F <bad>true'
check "an unknown operator is no label" rejects 'neither an operator' 'always(bad -> F bad)'
check "a symbol past ASCII is no label" rejects 'ASCII' 'G ¬bad'
echo 'AG [bad]false' >wrong.LTL
check "the extension settles the logic" refuses 'wrong.LTL:1: this is CTL' lts-check stops.aut wrong.LTL
check "the option overrides it" exits 1 lts-check stops.aut wrong.LTL --logic ctl

check "deep nesting is refused" rejects '1000 levels' "$(repeated 1000000 '(')"
check "so is a long run of operators" rejects '1000 levels' "$(repeated 100000 'AG') true"
check "nesting up to the limit works" reads '1,true' "$(repeated 495 'EF AG ')[bad]false"
check "a long conjunction is no nesting" reads '1,false' "$(repeated 5000 'AG [a%d]false & ')AG [bad]false"

for ((i = 1; i <= 70; i++)); do
    steps+=("$((i - 1)) a$i $((i % 70))")
done
aut many.aut "${steps[@]}"
check "many eventualities make a small automaton" exits 1 lts-check many.aut -f "!($(repeated 70 'GF a%d & ')true)"
check "so do many responses" prints 0 ',70,70,0,' lts-check many.aut --format csv \
    -f "G($(repeated 70 '(a%d -> X F a%d) & ')true)"
