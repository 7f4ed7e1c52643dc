package helioscope.log4j;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reaches Jetty's and Solr's objects by name. One jar serves Jetty 10 and 12, whose types differ, and Solr's classes
 * are in a child class loader. Lookups are cached by class and name, so only one overload of a name can be used.
 */
final class Reflect {
    private static final ClassValue<Members> MEMBERS = new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
            return new Members();
        }
    };

    private Reflect() {
    }

    /** Calls a public method. */
    static Object call(Object target, String name, Object... arguments) {
        Map<String, Method> methods = MEMBERS.get(target.getClass()).methods;
        Method method = methods.get(name);
        if (method == null) {
            method = findMethod(target.getClass(), name, arguments);
            methods.put(name, method);
        }
        try {
            return method.invoke(target, arguments);
        } catch (IllegalAccessException e) {
            throw new Unsupported(method.toString());
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    /** Reads a field, whatever its visibility. */
    static Object field(Object target, String name) {
        Map<String, Field> fields = MEMBERS.get(target.getClass()).fields;
        Field field = fields.get(name);
        if (field == null) {
            field = findField(target.getClass(), name);
            fields.put(name, field);
        }
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new Unsupported(field.toString());
        }
    }

    private static Method findMethod(Class<?> type, String name, Object[] arguments) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name) && takes(method, arguments)) {
                // Its class may be anonymous.
                method.setAccessible(true);
                return method;
            }
        }
        throw new Unsupported(type.getName() + "." + name);
    }

    private static boolean takes(Method method, Object[] arguments) {
        Class<?>[] types = method.getParameterTypes();
        if (types.length != arguments.length) {
            return false;
        }
        for (int i = 0; i < types.length; i++) {
            if (!types[i].isInstance(arguments[i])) {
                return false;
            }
        }
        return true;
    }

    private static Field findField(Class<?> type, String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new Unsupported(type.getName() + "." + name);
    }

    /** This Solr or Jetty lacks a member that we need. */
    static final class Unsupported extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unsupported(String member) {
            super("cannot use " + member);
        }
    }

    private static final class Members {
        final Map<String, Method> methods = new ConcurrentHashMap<>();
        final Map<String, Field> fields = new ConcurrentHashMap<>();
    }
}
