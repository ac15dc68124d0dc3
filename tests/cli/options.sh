#!/usr/bin/env bash
# What the command lines of all tools share.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures

for tool in lts-{generate,minimize,compose,compare,check,relabel,convert,info} svl-lua; do
    check "$tool --help" prints 0 "^usage: $tool " "$tool" --help
    check "$tool --version" prints 0 "^$tool \(Hone\) [0-9.]+$" "$tool" --version
    check "$tool refuses an unknown option" refuses "^$tool: .*--wrong" "$tool" --wrong
    check "$tool fails when its help cannot be written" refuses 'standard output' pipeline "$tool --help >/dev/full"
done

for value in 0 -1 two 1.5 257 99999999999999999999 ''; do
    check "-j '$value' is refused" refuses '--jobs takes a number' lts-info -j "$value" cell.aut
done
for value in 0 -1 soon 1,5 5m nan inf ''; do
    check "--timeout '$value' is refused" refuses '--timeout takes' lts-info --timeout "$value" cell.aut
done
for value in 0 -1G G 1X 1GG 1iB 99999999999T ''; do
    check "--max-memory '$value' is refused" refuses '--max-memory takes' lts-info --max-memory "$value" cell.aut
done
for value in 100000000 100000k 512M 512MB 1.5GiB 1t; do
    check "--max-memory $value is taken" makes 3 3 lts-minimize --max-memory "$value" --timeout 60.5 cell.aut
done

check "an option needs its value" refuses 'requires an argument' lts-minimize cell.aut -e
check "an option of another tool is unknown" refuses 'hide' lts-minimize --hide put cell.aut
check "a second -o is refused" refuses '--output is given twice' lts-convert cell.aut -o a.aut -o b.aut
check "a wrong choice lists the right ones" refuses 'default, measured, interfaces, smart or flat, not' \
    lts-minimize --strategy fast cell.aut
check "a wrong relation lists the right ones" refuses 'divbranching' lts-minimize -e bisimilar cell.aut
check "an empty pattern is refused" refuses '--keep takes PATTERN' lts-relabel --keep '' cell.aut
check "one operand too many" refuses "'buffer.aut' is one operand too many" lts-minimize cell.aut buffer.aut
check "a missing operand" refuses 'missing; usage: lts-compare' lts-compare cell.aut
check "a missing script" refuses 'missing; usage: svl-lua' svl-lua
check "options may follow operands" makes 2 2 env POSIXLY_CORRECT=1 lts-minimize cell.aut -e branching

cp cell.aut ./-x.aut
cp cell.aut n=3.aut
check "-- ends the options" makes 3 3 lts-convert -- -x.aut
check "a file named like a parameter is explained" refuses '\./n=3\.aut' lts-info n=3.aut
check "and can be read" makes 3 3 lts-convert ./n=3.aut
check "a graph has no parameters" refuses 'size' lts-info cell.aut size=3
check "nor have two" refuses 'size' lts-compare cell.aut cell.aut size=3

for command in lts-minimize lts-compose 'lts-compare cell.aut' 'lts-check -f true'; do
    check "$command: --strong needs sharp" refuses '--strong needs -e sharp' pipeline "$command cell.aut --strong put"
    check "$command: and no other relation" refuses '--strong needs -e sharp' \
        pipeline "$command cell.aut --strong put -e branching"
done

quiet() {
    exits 0 "$@" && equal "$(cat "$err")" ""
}

statistics() {
    warns '^lts-minimize: total [0-9.]+ s, peak memory [0-9.]+ MB$' lts-minimize --stats cell.aut &&
        has <(head -n -1 "$err") '^lts-minimize: ' && cmp "$out" <(lts-minimize cell.aut)
}

check "a run without trouble says nothing" quiet lts-minimize cell.aut
check "--stats tells the steps and the total, and leaves the result alone" statistics

echo 'print(table.concat(arg, " "))' >echo.lua
check "what follows a script is the script's" prints 0 '^--help -j 3$' svl-lua -j 1 echo.lua --help -j 3
check "a script may be standard input" prints 0 '^42$' pipeline "echo 'print(6 * 7)' | svl-lua -"
check "a script's failed output is an error" refuses 'standard output' pipeline 'svl-lua echo.lua x >/dev/full'

one_read() {
    warns 'read: .* 4 states, 4 transitions in 2 components' lts-info --stats chain.exp && equal "$(grep -c read: "$err")" 1
}

check "--stats has one line for reading an expression" one_read
check "a model in the place of properties is explained" refuses 'cell.aut is a model' lts-check cell.props cell.aut
check "and so is a formula without -f" refuses 'goes after -f' lts-check cell.aut 'AG true'

echo 'return svl.load("cell.aut")' >model.lua
echo '"model.lua" ||| "cell.aut"' >mixed.exp
echo 'return svl.par { svl.load("left.aut"), svl.load("right.aut"), sync = { "link" } }' >merged.lua
check "a model in the place of a script draws a warning" warns 'returns a network' svl-lua model.lua
check "a Lua model in an expression is explained" refuses 'mixed.exp:1: .*lts-generate' lts-info mixed.exp
check "and so are options among the operands" refuses 'merged.lua:1: options go in a table' lts-info merged.lua
