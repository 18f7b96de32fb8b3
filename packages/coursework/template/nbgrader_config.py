import sys
from pathlib import Path

# Every `bochner course` command renews this folder, which links nbgrader to Bochner.
sys.path.insert(0, str(Path(__file__).parent / ".bochner"))

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "COURSE_ID"

# The folder through which students on one server fetch and submit. All of them must be able to write to it.
# c.Exchange.root = "/srv/nbgrader/exchange"

# What one submission may use.
c.Grader.cell_seconds = 30
c.Grader.notebook_seconds = 300
c.Grader.memory_megabytes = 2048

c.ClearSolutions.code_stub = {"typescript": "// YOUR CODE HERE\nthrow new Error('Not answered yet.');"}

# These keep solutions and hidden tests out of the students' copy and the feedback, and confine the grading.
c.GenerateAssignment.preprocessors.prepend(["bochner_grading.StopLeaks"])
c.GenerateFeedback.preprocessors.prepend(["bochner_grading.HideTests"])
c.Autograde.exporter_class = "bochner_grading.Submissions"
c.Autograde.autograde_preprocessors = [
    "bochner_grading.Grader",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]
