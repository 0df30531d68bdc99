// Each EXAMPLE line in this folder stands for the Nth C++ block of a page.
EXAMPLE README.md 1
