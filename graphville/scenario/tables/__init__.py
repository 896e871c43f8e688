"""Tables of people, as spreadsheets, statistics programs and survey tools save them."""
