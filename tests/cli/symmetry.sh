#!/usr/bin/env bash
# Symmetry on the ticket sale: against the whole product where that is small, and alone where it is not.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

tickets=$root/examples/tickets

# sale NAME PARAMETER=VALUE...: writes the model with those parameters.
sale() {
    local name=$1 IFS=,
    shift
    echo "return svl.load([[$tickets/sale.lua]], { $* })" >"$name.lua"
}

verdicts() {
    lts-check --format csv --strategy "$1" "$2" "$tickets/sale.props" | cut -d, -f1,2
}

agrees_with_flat() {
    sale small "$@"
    verdicts flat small.lua >flat.csv
    verdicts symmetry small.lua >symmetry.csv
    grep -q ',true$' flat.csv && diff flat.csv symmetry.csv
}

check "orbits give the verdicts of the product" agrees_with_flat customers=3 agents=2
check "and so they do with the bug" agrees_with_flat customers=3 agents=2 expiry=true

sale middling customers=8 agents=5
check "the default decides on orbits" prints 0 '^answered\(1\) +true .* symmetry ' \
    lts-check middling.lua "$tickets/sale.props"
check "a renaming is not decided again" prints 0 '^answered\(8\) +true .* symmetry .*as answered\(1\)' \
    lts-check middling.lua "$tickets/sale.props"

echo 'starves(c in request(c)): G(request(c) -> F(ticket_held(c, _) | try_later(c) | sold_out(c)))' >unfair.props
check "its counterexample is renamed too" prints 1 '^ +[0-9]+ +request\(8\) +customer8' \
    lts-check --strategy symmetry --show false middling.lua unfair.props

cat >expecting.lua <<'END'
svl.load("middling.lua"):check({ { formula = "G !request(1)", expect = false }, "G !request(2)" },
                               { strategy = "symmetry" })
END
check "a renaming has a counterexample even if its origin is expected to fail" prints 1 '^ +[0-9]+ +request\(2\)' \
    svl-lua expecting.lua

echo 'idle(c in request(c)): G(ticket_held(c, 1) -> F buy(1))' >vacuous.props
echo 'return svl.load("middling.lua"):cut("buy|cancel|hold")' >stuck.lua
check "each renaming has its own warning of vacuity" prints 0 'ticket_held\(8, ?1\)' \
    lts-check --strategy symmetry stuck.lua vacuous.props

sale single customers=1 agents=1 tickets=1
check "without a symmetry the strategy says so" prints 3 'unknown.*no symmetry was found' \
    lts-check --strategy symmetry single.lua "$tickets/sale.props"

check "the script passes, with a shortest trace of the bug" prints 0 '^ +11 +buy\(1\)' \
    svl-lua "$tickets/verify.lua" customers=8 agents=5
