# The paper's measures for the bundled Smallville, on the rules mind.
scenario: smallville
seeds: 5
settings: {mind: rules}
conditions:
  smallville: {}
