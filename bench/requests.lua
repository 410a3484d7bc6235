-- wrk sends the requests of a file in turn. A line is METHOD, path and body, separated by tabs.
local prepared, turn = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local method, path, body = line:match("^(.-)\t(.-)\t(.*)$")
    prepared[#prepared + 1] = wrk.format(method, path, { ["Content-Type"] = "application/json" }, body ~= "" and body or nil)
  end
end

function request()
  turn = turn % #prepared + 1
  return prepared[turn]
end

function done(summary, latency)
  io.write(string.format("result %f %f %d\n", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3, summary.errors.status + summary.errors.timeout))
end
