# A run that must keep its rules and show no symptom, with a reply that never comes.
assets: ../assets/ruled.yaml
brain: guard
dt: 0.5
ticks: 12
healthy: true
set: [{ tick: 4, keys: { health: 10 } }]
host: { attack: [{ after: 1, result: success }, never] }
expect: [0 start attack, 1 start attack, 4 stop attack, 4 start flee]
