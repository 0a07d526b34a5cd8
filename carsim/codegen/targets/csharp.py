"""The car in C#, with an example host."""

from carsim.codegen.core import core_source
from carsim.codegen.job import ExportJob, adapter_files


def files(job: ExportJob) -> dict[str, bytes]:
    return {"Carsim.cs": core_source("csharp").encode(), **adapter_files("csharp")}
