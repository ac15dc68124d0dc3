#!/bin/bash
# mCRL2's formulas: their values, the actions that they need strong, their limits, and what is refused.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

aut g.aut '0 a 1' '1 b 2' '2 tau 2' '0 c|b 3' '0 d(1, true) 3' '0 e([-1, 2], f([])) | e(0) 3' '0 x y 3' "0 p' 3"

# file_is VERDICT [GRAPH]
file_is() {
    equal "$(verdicts "${2:-g.aut}" f.mcf)" "f,$1"
}

while read -r verdict formula; do
    printf '%s\n' "$formula" >f.mcf
    check "$formula is $verdict" file_is "$verdict"
done <<'END'
true false => false => false
true true || true && false
false !true && false
true <b.a + a>true
true <a || b.b>true
false <!a*.b>true
true <a+ + b>true && <a+.b>true && <b+ (a)>true
true <b|c>true && <c | b>true && <!b|c>true
false <b>true || <c>true || <xy>true
true <d(1,true)>true && <d ( 1 , true )>true && <p'>true
true <e(0)|e([-1,2],f([]))>true
true <a.b>nu X. <tau>X
false <a.b>mu X. <tau>X
false mu X. false || <a>X
true <a>nu X. <b>true && [a]X
true mu X. nu X. X
true nu X. !!X
true nu X. <true*.tau>X
false nu X. <true*.b>X
true mu X. nu Y. ([b]X && [!b]Y)
false mu X. nu Y. ([tau]X && [!tau]Y)
true act a; form <a>true; sort D = struct d1 | d2; % [a]false
END

while IFS='~' read -r message formula; do
    printf '%s\n' "$formula" >f.mcf
    check "$formula is refused" refuses "f.mcf:1: .*$message" lts-check g.aut f.mcf
done <<'END'
forall. is a quantifier~forall n: Nat. <d(n)>true
exists. is a quantifier~<exists n: Nat. d(n)>true
val. is a data expression~[a]val(1 < 2)
data expression~<d(0 + 1, true)>true
data expression~<d(1, !false)>true
data expression~<d(01, true)>true
fixpoint with parameters~mu X(n: Nat = 0). X(n)
timed operator~<a@1>true
timed operator~delay
quantitative~<a>true + 1
data specification~map n: Nat; form true;
data specification~form true; eqn n = 1;
not monotonic~mu X. !X
not monotonic~nu X. X => false
no mu or nu binds~(mu X. true) && X
end the fixpoint before~[a]mu X. [!b]X && <true>true
end the fixpoint before~nu X. [a]mu X. true && X
single actions~<!(a.b)>true
name of an action~<a|tau>true
the formula ends here~[a]
expected .,. or .\).~<d(1>true
the end of the formula~true false
END

points_at_the_fault() {
    printf '%% comment\r\n[true*]\r\n  <a.>true\r\n' >f.mcf
    exits 2 lts-check g.aut f.mcf && has "$err" 'f.mcf:3: expected an action' &&
        equal "$(tail -n 2 "$err")" $'      <a.>true\n         ^'
}
check "a fault has its line and a caret" points_at_the_fault

# needs_strong COUNT FORMULA
needs_strong() {
    equal "$(lts-check --format csv --logic mcf chain.exp -f "$2" | tail -n 1 | cut -d, -f10)" "$1"
}
fixtures
check "a safety pattern is weak" needs_strong 0 '[true*.put.(!get)*.link]false'
check "deadlock freedom is weak" needs_strong 0 '[true*]<true>true'
check "response is weak" needs_strong 0 '[true*.put]mu X. ([!get]X && <true>true)'
check "a star of a choice is weak" needs_strong 0 '<(tau + link)*.(put + get)>true'
check "a loop of weak steps is weak" needs_strong 0 'nu X. <(true*.put)+.true*.get>X'
check "a step right after another is strong" needs_strong 1 '[true*.put.get]false'

# wrapped COUNT BEFORE MIDDLE AFTER: writes f.mcf.
wrapped() {
    awk -v count="$1" -v before="$2" -v middle="$3" -v after="$4" 'BEGIN {
        for (i = 0; i < count; i++) printf before, i
        printf "%s", middle
        for (i = 0; i < count; i++) printf "%s", after }' >f.mcf
}
wrapped 1000000 '(' true ')'
check "deep nesting is refused" refuses 'levels of nesting' lts-check g.aut f.mcf
wrapped 1000000 'true => ' true ''
check "a long implication is refused" refuses 'levels of nesting' lts-check g.aut f.mcf
wrapped 20000 '[a%d]false && ' true ''
check "a long conjunction is no nesting" file_is true
wrapped 9000 '' '<a.b' '.tau' && echo '>true' >>f.mcf
check "a long sequence is no nesting" file_is true
wrapped 20000 '' '<a.b' '.tau' && echo '>true' >>f.mcf
check "too long a sequence is refused" refuses 'operators in a row' lts-check g.aut f.mcf
wrapped 900 '(' a '+ b.a)+' && echo "<$(<f.mcf)>true" >f.mcf
check "nested repetitions are not copied" file_is true

# Iterating the outer fixpoint would take a round for each state.
awk 'BEGIN { n = 300000; print "des (0," n "," n + 1 ")"; for (i = 0; i < n; i++) print "(" i ",a," i + 1 ")" }' >long.aut
echo 'nu X. <true*.a>X' >f.mcf
check "a loop is sought without iteration" prints 1 false lts-check --strategy flat --timeout 60 long.aut f.mcf
