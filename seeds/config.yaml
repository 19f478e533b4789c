---
# ClipSlop reads this file again whenever it changes. A missing key has the value shown here.
# A number outside its range is moved to the nearest end. `clipslop doctor` lists any fault.

# Apps and sites whose text may go only to a local model, such as [telegram, bank.example].
# An app is named by any part of its bundle id. A site includes its subdomains.
no_cloud: []

# Apps and sites where the button is dead and nothing is read. Written like no_cloud.
never_read: []

# Browsers and Electron apps that are not asked to build their accessibility tree, so the button may see nothing there.
# These editors would take the request for a screen reader.
no_wake: [vscode, vscodium, cursor, windsurf]

# The longest draft for a workflow that sets no max_chars (100-100000).
output_max_chars_default: 1200

# How long a model may take to pick an obvious chip for you (0-5000). 0 always leaves it to you.
planner_timeout_ms: 900

# How long the result stays on screen (2-120).
toast_dismiss_seconds: 8

# 1 keeps every press in full, screen text included, under logs/debug for 7 days.
debug_log_enabled: 0

# Reading the screen: time and calls. Past any of these, the press goes on with what it has.
capture_deadline_ms: 1600 # 300-10000
ax_call_budget: 350 # 50-5000, in native apps
web_call_budget: 900 # 50-10000, in web pages

# Reading the screen: how deep and how wide.
max_gather_depth: 6 # 1-50, native
max_siblings_per_level: 16 # 2-200, native
max_web_depth: 30 # 5-100
max_web_children_per_node: 60 # 5-500

# Reading the screen: how many characters.
surrounding_max_chars: 6000 # 500-50000, in all
web_before_keep_chars: 4500 # 200-40000, above the field
web_after_keep_chars: 1000 # 0-20000, below the field
field_value_max_chars: 50000 # 1000-500000, of the field itself

# Between presses, 1 remembers the front window's title and address. It never reads text.
warm_observer_enabled: 1
warm_context_ttl_seconds: 30 # 5-300
observer_debounce_ms: 200 # 50-2000
---
