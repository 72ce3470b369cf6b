//! A turn of the conversation: commands, buttons, rules, the planner and its tools.
