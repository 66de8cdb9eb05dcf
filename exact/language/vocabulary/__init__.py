"""The words of the claim language, in tables that ``exact.language.words`` describes.

Where two tables have the same word, the earlier one is asked first.
"""

BASIC = ("statements", "numbers", "models", "assumptions", "collections")
TOPICS = (
    "axioms",
    "credal.sets",
    "credal.decisions",
    "credal.products",
    "credal.tables",
    "datamodels.models",
    "datamodels.estimation",
    "datamodels.reals",
    "datamodels.steps",
    "datamodels.wholes",
    "exchangeability.variables",
    "exchangeability.maps",
    "exchangeability.symmetry",
    "files",
    "plots",
    "sequences.making",
    "sequences.averages",
    "sequences.targets",
    "symbolic.parameters",
    "symbolic.always",
    "symbolic.topics",
)
