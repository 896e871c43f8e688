# A larger team, or a more experienced one? Run: graphville experiment examples/team_sweep.yaml
tasks: helpdesk
count: 40
seeds: 3
settings: {mind: rules}

size: [1, 3, 5, 7]
memory: [local, shared, hybrid]
consolidate_every: [2, 5, 10, 20]
