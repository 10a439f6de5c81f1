"""The pages and tables that miniapp-study writes."""
