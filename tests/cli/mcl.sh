#!/bin/bash
# The value of each construct of MCL, where libraries are found, and what is refused.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

aut line.aut '0 a 1' '1 i 2' '2 b 3' '3 b 4' '4 b 5' '0 c 0'
aut ring.aut '0 a 1' '1 i 2' '2 b 0'
aut labels.aut '0 PUT !1 !TRUE 1' '0 GET !ACK !CONS (1, NIL) 1' '0 SAY !"x !y" !-07 1' '0 send(d1, f(2, 3)) 1' \
    '0 y(1)|x 1' '0 a.b 1' '0 loop 1' "0 it's !'c' !1.50 1"

# has_value GRAPH VERDICT FORMULA
has_value() {
    printf '%s\n' "$3" >f.mcl
    equal "$(verdicts "$1" f.mcl)" "f,$2"
}

# values GRAPH, with lines `VERDICT FORMULA` on standard input
values() {
    local verdict formula
    while read -r verdict formula; do
        check "$formula is $verdict" has_value "$1" "$verdict" "$formula"
    done
}

values line.aut <<'END'
true true or true and false
false not true and false
false true or false implies false
false false implies false implies false
false false implies true equ false
false true xor true
true true xor true and false
true <"b"> false or true
true nu X . false or true
true mu X . (<"b"> true or <true> X)
false mu X . <"c"> X
true nu X . <"c"> X
true nu X . not not <"c"> X
true nu X . (not X implies <"c"> true)
false nu X . mu X . <"c"> X
false nu X . mu Y . (<"a"> X or <not "a"> Y)
true nu X . mu Y . (<"c"> X or <not "c"> Y)
true <"a" . "i" . "b"> true and <a . tau . b> true and <a . i> true
false <"a" . "b"> true
true <"b" . "b" | "a"> true
true <"c" or "a" . tau> true
true <not "a"* . "a"> true
false <"a" . "b"*> <"b"> true
true <nil> <"a"> true and ["b"?] <"a"> true
false <"b"+> true
true <c+ . a . tau . b+> [true] false
true [a implies c] <a> true and [a equ c] false and [a xor (a or c)] <c> true
true <a . tau . b{3}> [true] false and [a . tau . b{4}] false and <b{0}> <a> true
true <a . tau . b{1 ... 2}> <b . b> true and [a . tau . b{1...2}] <b> true
false [a . tau . b{1, 3}] <b> true
false <a . tau . b{2 ...}> <b . b> true
true <a . tau . b{2,}> [b] false and <c{1000}> true
true [a . tau . b{< 3}] <b> true and [c{< 0}] false
false [a . tau . b{< 4}] <b> true
true <<a . b>> true and <<a>> <b> true and <a> <<b>> true and <<a . b* . b{2}>> true
false [[a]] <b> true
false [[a . (c | b)]] false
true <a> <<nil>> <b> true and <a> <<c*>> <b> true and <a> <<c?>> <b> true
true <c> @ and @ (c) and [a] -| and [true* . b] -|
true <"i" # ""> true or <a . "" # "i"> true
true <a . '.*'> true and [a . 'a.*'] false
true (* a (* comment *) <a*> true (* "another *)
true macro M () = a end_macro macro M (A) = <A> true end_macro M (M ())
true macro M (P) = not P end_macro M (true or true)
true macro M (A, R) = <A . R> true end_macro M (a, tau . b{1, 2})
true macro M () = true end_macro macro N () = M () end_macro macro M () = false end_macro N () and not M ()
true macro M (P) = nu X . P end_macro mu X . M (X)
true library ctl.mcl end_library nu X . EF (<c> X) and nu X . EF (X)
true library standard.mcl, standard.mcl end_library library ctl.mcl,actl.mcl end_library AG (SOME (nil))
END

values ring.aut <<'END'
true <true* . b> @ and <<a . b>> @
false <a . b> @
false [[a . b]] -|
true library deadlock.mcl end_library
true library livelock.mcl end_library
END

values labels.aut <<'END'
true <"PUT !1" # " !TRUE"> true and <"SAY !\"x !y\" !-07"> true and <"x|y(1)"> true and <"y(1)|x"> true
false <"PUT !1"> true or <{PUT !1}> true or <'PUT !1'> true or <'UT.*'> true
true <'PUT.*'> true and <'P\(U\)T !1\{1\} .*'> true and <'send(d1.*)'> true and <'it\'s.*'> true
false <'PUT.*|GET.*'> true or <'PU+T.*'> true
true <"a." # 'b'> true and <'a' # "." # '.'> true
false <"P.T" # '.*'> true
true <{PUT ...}> true and <{PUT !1 !true}> true and <{PUT ?any ?any}> true and <{PUT ?0|1 ...}> true
false <{PUT ?any}> true or <{PUT !2 ...}> true or <{PUT ... !false}> true or <{PUT ?0|2 ...}> true
true <{... !TRUE}> true and <{?any !1 ... !true}> true and <{!"PUT" ?2|any ...}> true and <{...}> true
false <{PUT !1 ... !1 !true}> true or <{PUT !"1" ...}> true or <{put ...}> true
true <{GET !ACK ?any}> true and <{GET !"ACK" !"CONS (1, NIL)"}> true
true <{SAY !"x !y" !-7}> true and <{... !'c' !1.5}> true
false <{SAY ?any !7}> true or <{... !15}> true
true <{send !d1 ?any}> true and <{y !1}> true and <{x}> true
true <loop> true and <{loop}> true
END

# is_refused REGEX FORMULA
is_refused() {
    printf '%s\n' "$2" >f.mcl
    refuses "$1" lts-check line.aut f.mcl && has "$err" '\.mcl:[0-9]+: ' && has "$err" '^ +\^$'
}

while IFS='~' read -r message formula; do
    check "refuses $formula" is_refused "$message" "$formula"
done <<'END'
expected a state formula, but the text ends~library standard.mcl end_library
expected a state formula~true and )
an action stands in a modality~"a"
expected an operator, or the end~true true
expected an operator or `\)`~(true
expected an operator or `>`~<a] true
expected an operator or `]]`~[[a] true
expected an action~<> true
expected a string or~<"a" # b> true
looping is written~[a] @
expected `\.`~mu X true
name of a variable~mu true . true
more than ASCII~¬ true
quote is not closed~<"a> true
comment is not closed~true (* so
no basic regular expression~<'a\('> true
single actions~<not (a . b)> true
single actions~<a and (b*)> true
needs its quotes~<put(1)> true
needs its quotes~<PUT !1> true
at most one `\.\.\.`~<{a ... ...}> true
expected a constant~<{a !}> true
expected a gate~<{}> true
variable X is not bound~mu X . true or X
variable TRUE is not bound~TRUE
not monotonic~mu X . not X
not monotonic~mu X . (X implies true)
not monotonic~nu X . (X equ true)
not monotonic~nu X . (true xor X)
below its lower bound~<a{2, 1}> true
whole number~<a{1.5}> true
counter is at most 1000~<a{99999999999999999999}> true
a formula has at most~<a{1000}{1000}{1000}> true
typed variable is not supported~<{a ?x:nat}> true
expression in an offer is not supported~<{a !1 + 2}> true
expression in an offer is not supported~<{a !f (1)}> true
expression in a counter is not supported~<a{n}> true
expression is not supported~1 < 2
`where` is not supported~<{a ?any where true}> true
`exists` is not supported~exists n:nat among {1 ... 2} . true
`forall` is not supported~forall b:bool . true
fixpoint with parameters is not supported~mu X (n:nat := 0) . true
`let` is not supported~let n:nat := 1 in true end let
`if` is not supported~<if true then a end if> true
`case` is not supported~case 1 in any -> true end case
`choice` is not supported~<choice b:bool in a end choice> true
`while` is not supported~<while true do a end while> true
`loop` is not supported~<loop a end loop> true
`prob` is not supported~prob a is >= 1 end prob
no macro M is defined here~M () macro M () = true end_macro
no macro M takes 2 arguments~macro M (P) = P end_macro M (true, true)
parenthesis is not closed~macro M (P) = P end_macro M (true
lacks its `end_macro`~macro M () = true
name of a macro~macro and () = true end_macro
name of a parameter~macro M (P,) = true end_macro
of this name already~macro M (P, P) = true end_macro
expected `=`~macro M () true end_macro
cannot call itself~macro M () = M () end_macro M ()
there is no library none.mcl~library none.mcl end_library true
without quotes~library "standard.mcl" end_library true
expected `,` or `end_library`~library standard.mcl true
END

check "deep nesting is refused" is_refused 'at most 1000 levels' "$(repeated 100000 '(')"
check "deep actions are refused" is_refused 'at most 1000 levels' "<$(repeated 100000 'not ') a> true"
check "a long conjunction is not deep" has_value line.aut true "$(repeated 20000 '<a> true and ') true"
check "macros that explode are refused" is_refused 'limit of 2000000 tokens' \
    "macro D (P) = P and P end_macro $(repeated 40 'D (') true $(repeated 40 ')')"

shows_both_places() {
    printf '(* mine *)\nmacro BAD (A) =\n  <A> or end_macro\n' >bad.mcl
    printf 'library bad.mcl end_library\ntrue and BAD (a)\n' >f.mcl
    exits 2 lts-check line.aut f.mcl && equal "$(sed 's/^lts-check: //' "$err")" "bad.mcl:3: expected a state formula
      <A> or end_macro
          ^
f.mcl:2: in the expansion of this call
    true and BAD (a)
             ^"
}
check "a fault in a macro shows its place and the call" shows_both_places

finds_libraries_in_order() {
    mkdir -p order/folder && cd order || return
    echo 'library standard.mcl end_library SOME (a)' >folder/f.mcl
    equal "$(verdicts ../line.aut folder/f.mcl)" f,true || return
    echo 'macro SOME (R) = false end_macro' >standard.mcl
    equal "$(verdicts ../line.aut folder/f.mcl)" f,false || return
    printf '\xef\xbb\xbflibrary ./standard.mcl end_library\r\nmacro SOME (R) = true end_macro\r\n' >folder/standard.mcl
    equal "$(verdicts ../line.aut folder/f.mcl)" f,true
}
check "a library is sought beside the formula, here, and then built in" finds_libraries_in_order

skips_itself() {
    mkdir own && echo 'library ctl.mcl end_library EF (<b> true)' >own/ctl.mcl
    equal "$(verdicts line.aut own/ctl.mcl)" ctl,true
}
check "a formula may be named like its library" skips_itself

many_libraries() {
    for i in {0..100}; do echo "library l$((i + 1)).mcl end_library" >"l$i.mcl"; done
    is_refused 'at most 100 libraries' 'library l0.mcl end_library true'
}
check "too many libraries are refused" many_libraries
