from reviewapp.cli.judging import JudgeCommand
from reviewapp.errors import Refused
from reviewapp.judges.models import Run


class Command(JudgeCommand):
    help = "Run a monitoring batch and the canary. Fails on a critical alert."
    purpose = Run.Purpose.BATCH

    def report(self, runs: list[Run]) -> None:
        for run in runs:
            if canary := run.batch.canary:
                self.stdout.write(
                    f"{run.version.judge.name}, on the canary: {canary.judged:,} verdicts; "
                    f"{canary.failed:,} failures; {canary.calls:,} calls."
                )
        alerts = [alert for run in runs for alert in run.batch.alerts.order_by("level", "pk")]
        for alert in alerts:
            self.stdout.write(f"{alert.level.capitalize()}: {alert.message}")
        if runs and not alerts:
            self.stdout.write("No alert: no drift was found.")
        if any(alert.level == "critical" for alert in alerts):
            raise Refused("The judge has drifted, and cannot gate until it is calibrated again.")
