# Names that look like markup, and a goal that has no plan.
assets: awkward-brains.yaml
duration: 10

agents:
  "<script>": { brain: stuck, at: [-10, 0] }
  "</script>": { brain: stuck, at: [10, 0] }
  "<img src=x onerror=alert(1)>": { brain: noisy, at: [0, 0] }

actions:
  open_door: { wait: 1 }
  hum: { wait: 2 }
