# Eight lodgers, one bathroom and a lunch counter with four stools: a town in which to run into
# things. Run it with and without --learning, and compare `rejected_proposals`.
name: Quay Street
start: 2024-09-02 06:00
hours: 72
places:
  Boarding House:
    rooms:
      parlour: [sofa, bookshelf]
      kitchen: [stove, table, sink]
      dormitory: [bed, wardrobe]
      bathroom: {capacity: 1, objects: [shower, basin]}
  Lunch Counter:
    open: 08:00-16:00
    capacity: 4
    rooms:
      counter: [stool, table, coffee machine]
  Print Works:
    rooms:
      press room: [press, workbench, desk]
  Quay:
    rooms:
      promenade: [bench]
residents:
  - name: Alma Reyes
    home: Boarding House
    work: Lunch Counter
    about: Alma runs the Lunch Counter; Alma wakes at 6am; Alma is selling the Lunch Counter next month
  - name: Bruno Katz
    home: Boarding House
    work: Print Works
    about: Bruno is a printer; Bruno wakes at 7am; Bruno has lunch at the Lunch Counter every day
  - name: Cleo Marsh
    home: Boarding House
    work: Print Works
    about: Cleo is a typesetter; Cleo wakes at 7am; Cleo has lunch at the Lunch Counter every day; Cleo is running for the town council
  - name: Dev Anand
    home: Boarding House
    work: Print Works
    about: Dev is a bookbinder; Dev wakes at 7am; Dev has lunch at the Lunch Counter every day
  - name: Edda Holm
    home: Boarding House
    work: Print Works
    about: Edda is a proofreader; Edda wakes at 7am; Edda has lunch at the Lunch Counter every day; The Print Works has won a big contract
  - name: Finn Doyle
    home: Boarding House
    work: Quay
    about: Finn is a docker; Finn wakes at 6am; Finn has lunch at the Lunch Counter every day; The ferry is closing down for good
  - name: Greta Voss
    home: Boarding House
    work: Quay
    about: Greta is a harbour pilot; Greta wakes at 6am; A new ferry is coming in the spring
  - name: Hugo Brandt
    home: Boarding House
    about: Hugo is a retired teacher; Hugo wakes at 7am; Hugo is running for mayor
