"""The pages. They only read: whatever they change, their scripts change through the API."""
