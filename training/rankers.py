"""The rankers of generation, from ParaBank's judgements; and the figure of their ρ²."""

from pathlib import Path

from aligncombo.generation.training import train_rankers
from aligncombo.report.plots import radar
from aligncombo.report.scores import describe_rankers
from aligncombo.storage.models import SHIPPED
from training import corpora
from training.overlap import has_test_text


def main(out: Path = SHIPPED, figures: Path = corpora.ROOT / "docs") -> None:
    judged = [each for each in corpora.parabank() if not has_test_text(each.record)]
    rankers = train_rankers(judged, "en")
    rankers.save(out / "generation")
    (figures / "rankers.svg").write_text(radar(rankers.training["rho_squared"]), "utf-8")
    print(describe_rankers(rankers.training["rho_squared"]))


if __name__ == "__main__":
    main()
