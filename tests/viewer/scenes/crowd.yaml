# 10,000 agents for an hour, for measure.js. Each rests for minutes, and then strolls a few metres.
assets: crowd-brain.yaml
duration: 3600

agents:
  citizen:
    count: 10000
    brain: citizen
    at: [[-500, -500], [500, 500]]

actions:
  rest: { wait: [30, 240] }
  stroll: { wander: 5 }
