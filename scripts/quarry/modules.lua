-- Commands, map formats and parts of the API are each one file in a folder, found by listing it. A game may be
-- packed in an archive, so the build for LuaJIT lists the folders beforehand, as `quarry.listing`.
local compat = require "quarry.compat"
local files = require "quarry.files"

local modules = {}

local library = files.folder_of(debug.getinfo(1, "S").source:sub(2))

---The names of the modules in a folder of the library, sorted.
---@param folder string
---@return string[]
function modules.within(folder)
  if compat.is_luajit then return require("quarry.listing")[folder] end
  local found = {}
  for _, file in ipairs(files.list(library .. "/" .. folder)) do
    found[#found + 1] = file:match("^([%w_]+)%.lua$")
  end
  return found
end

---Stands in for a module, and loads it when one of its fields is first read. A short command spends most of its
---time compiling Lua, so use this for a long module that most commands never call. Give the type with `@module`.
---@param name string
---@return any
function modules.lazy(name)
  return setmetatable({}, {
    __index = function(fields, key)
      fields[key] = require(name)[key]
      return rawget(fields, key)
    end,
  })
end

---Whether a module is part of the library, and not a user's.
---@param name string as it is given to `require`
---@return boolean
function modules.is_own(name)
  local file = package.searchpath(name, package.path)
  return file ~= nil and file:sub(1, #library + 1) == library .. "/"
end

return modules
