#!/usr/bin/env svl-lua
-- Runs campaign.lua in two shards and merges them, as a scheduler would. It needs lts-campaign on PATH.

local campaign = (arg[0]:match("^.*/") or "./") .. "campaign.lua"

---@param text string
---@return string # one word of the shell
local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

local holds = os.execute("campaign=" .. quote(campaign) .. [[

  run=$(mktemp -d) || exit
  trap 'rm -rf "$run"' EXIT
  for shard in 1 2; do
    lts-campaign "$campaign" --cache "$run/cache" --shard $shard/2 --report "$run/$shard.json" >/dev/null &
  done
  wait
  lts-campaign --merge "$run/1.json" "$run/2.json"
]])
svl.property("every property of both shards holds", holds == true)
