"""An nbgrader course: releases, submissions, grades, and what is handed back."""
