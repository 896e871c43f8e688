# graphville new --residents 40 --population examples/population.yaml
age: {18-34: 30%, 35-64: 50%, 65-85: 20%}
attributes:
  party: {green: 0.4, blue: 0.6}
  income: [low, middle, high]
