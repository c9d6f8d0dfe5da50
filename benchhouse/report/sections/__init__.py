"""The report's sections, in the order of the page. Each module declares one."""

from benchhouse.report.sections import (
    bandwidth,
    batch_scaling,
    energy,
    findings,
    frontier,
    history,
    plans,
    predictions,
    speed,
    stages,
)

SECTIONS = (
    findings.SECTION,
    energy.SECTION,
    speed.SECTION,
    frontier.SECTION,
    batch_scaling.SECTION,
    predictions.SECTION,
    stages.SECTION,
    plans.SECTION,
    bandwidth.SECTION,
    history.SECTION,
)
