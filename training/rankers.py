"""The rankers of generation, from ParaBank's judgements; and the figure of their ρ²."""

from aligncombo.formats.judgements import read_judgements
from aligncombo.generation.training import train_rankers
from aligncombo.report.plots import radar
from aligncombo.report.scores import describe_rankers
from aligncombo.storage.models import SHIPPED
from training.corpora import ROOT, data

if __name__ == "__main__":
    rankers = train_rankers(read_judgements([data("ranking/parabank")]), "en")
    rankers.save(SHIPPED / "generation")
    (ROOT / "docs/rankers.svg").write_text(radar(rankers.training["rho_squared"]), "utf-8")
    print(describe_rankers(rankers.training["rho_squared"]))
