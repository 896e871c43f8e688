"""The names that give a room its default `capacity` and `private`, as the format promises."""

from graphville.text.words import any_of

BATHROOM = any_of(
    """bathrooms?, toilets?, restrooms?, washrooms?, lavatory, wc, showers?, privy, 浴室, 卫生间,
    厕, 洗手间, 盥洗, 茅房, 淋浴"""
)
BED = any_of(
    """beds?, bunks?, cots?, hammocks?, berths?, mattress, futon, bedroll, sleeping \\w+,
    (?<![车机花苗])床(?!头), 炕, 铺位"""
)
