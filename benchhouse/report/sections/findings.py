"""What a reader should know before trusting the numbers."""

from benchhouse.report.layout import Section, View
from benchhouse.report.sections.history import CHANGE_COLUMNS, CHANGES

_BY_SEVERITY = "list_position(['error', 'warning', 'info'], severity)"
_RUN = {"model": "model", "hardware": "hardware", "source_path": "file"}

SECTION = Section(
    "findings",
    "Findings",
    "An error means that a number cannot be right, a warning that it may mislead, and info that something was assumed.",
    [
        View(
            source="mart_findings",
            query="""
                select
                    'Doubts by kind, the gravest first' as title, severity, check_name, count(distinct run_id) as runs,
                    first(coalesce(model, source_path) order by source_path, run_id, message) as example,
                    first(message order by source_path, run_id, message) as message
                from mart_findings group by severity, check_name
            """,
            order=f"{_BY_SEVERITY}, runs desc, check_name",
            columns={
                "severity": "severity",
                "check_name": "check",
                "runs": "runs",
                "example": "for example",
                "message": "message",
            },
        ),
        View(
            source="mart_changes",
            query=f"""
                select * replace ('Regressions in the latest run of a setup' as title) from ({CHANGES})
                where verdict = 'regression' and is_latest
            """,
            order="abs(change_pct) desc, run_id, phase, metric",
            columns=CHANGE_COLUMNS,
        ),
        View(
            source="mart_findings",
            query="select 'Every finding' as title, * from mart_findings",
            order=f"{_BY_SEVERITY}, check_name, source_path, run_id, message",
            columns={"severity": "severity", "check_name": "check", "message": "message"} | _RUN | {"run_id": "run"},
            open_panels=0,
        ),
        View(
            source="dim_runs",
            query="select 'Runs that failed or are invalid' as title, * from dim_runs where status != 'ok'",
            order="is_latest desc, started_at desc, run_id",
            columns={"status": "status", "error": "error", "started_at": "started", "is_latest": "latest of its setup"}
            | _RUN
            | {"run_id": "run"},
            open_panels=0,
        ),
        View(
            source="dim_runs",
            query="select 'Runs that are excluded' as title, * from dim_runs where excluded_reason is not null",
            order="excluded_reason, source_path, run_id",
            columns={"excluded_reason": "reason", "started_at": "started"} | _RUN | {"run_id": "run"},
            open_panels=0,
        ),
        View(
            source="source_files",
            query="""
                select 'Files that could not be read' as title, path, format, message
                from source_files where status = 'rejected' and is_present
            """,
            order="path, message",
            columns={"path": "file", "format": "format", "message": "cause"},
            open_panels=0,
        ),
    ],
)
